from coldframe.web.routes import account, change_sets, git, memory, models, sessions, spaces, turns

ROUTERS = [module.router for module in (account, spaces, change_sets, sessions, turns, models, memory, git)]
