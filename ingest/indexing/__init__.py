"""Adding the fields to documents before they are indexed."""
