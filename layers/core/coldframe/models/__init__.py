"""Chat models: one neutral type (`chat`), the dialects behind it, and the catalog of configured models."""
