from coldframe.agent.listing import brief, fitting, mentions

__all__ = ["brief", "fitting", "mentions"]
