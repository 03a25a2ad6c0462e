"""An editor's corrections of single documents, laid over the fields that the model gives them."""
