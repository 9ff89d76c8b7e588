"""The HTTP server: LanguageTool's protocol, a JSON interface and the web page."""
