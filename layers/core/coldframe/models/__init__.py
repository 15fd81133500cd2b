"""Chat models: one neutral type (`chat`), three dialects behind it, and the catalog of configured models."""
