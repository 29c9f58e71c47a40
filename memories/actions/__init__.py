"""Proposing and forgetting. Only `memories.commit` saves a memory."""
