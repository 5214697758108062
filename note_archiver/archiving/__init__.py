"""What goes where by its properties and dates: rules, projects, and retiring into the archive."""
