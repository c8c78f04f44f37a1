"""What the shop shows to visitors, and which other sites may embed its products."""
