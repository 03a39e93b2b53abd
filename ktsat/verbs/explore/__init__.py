"""What the live board does, apart from the widget that shows it."""
