"""What every page shares: who may open it, and how a refusal is shown."""
