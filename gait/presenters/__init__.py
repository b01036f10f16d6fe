"""Display values for pages, the API and reports: text, table rows and chart coordinates."""
