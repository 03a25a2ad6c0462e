"""What lies beneath a connection: its address and credentials, and the errors of a request."""
