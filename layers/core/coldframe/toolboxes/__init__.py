"""The toolboxes that come with Coldframe."""
