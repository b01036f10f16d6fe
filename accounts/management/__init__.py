"""Django management extensions."""
