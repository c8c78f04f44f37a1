"""Reviewing and issuing a draft, and what follows: the link, acceptance and revisions."""
