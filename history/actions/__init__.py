"""Every write to chat history. Only a host's word adds a message, and only the person's turns it on."""
