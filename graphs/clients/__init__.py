"""The outside services: the model, the web, arXiv, Wikipedia and Crossref."""
