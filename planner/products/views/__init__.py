"""The buyer's pages and the editor's."""
