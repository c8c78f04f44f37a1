"""A draft's page. It is one form, so whichever button is pressed, what was typed is saved."""
