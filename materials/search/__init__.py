"""Splits text into passages, and ranks passages for a query by keywords and embeddings together."""
