"""The fault run: mixed traffic against a real stack whose parts are killed, then an audit of what is left."""
