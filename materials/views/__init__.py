"""The person's materials on /me/."""
