"""From a draft to the figures and the document that the customer sees. Nothing is stored here."""
