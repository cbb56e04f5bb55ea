"""The Flask adapter: the API, the pages and sign-in."""
