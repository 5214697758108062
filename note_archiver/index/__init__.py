"""What is known of each file, kept so that a command reads only what has changed."""
