"""The pages that join the domains: the confirm form, signing in, and the frame of /me/."""
