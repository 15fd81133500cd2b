from coldframe.web.routes import account, change_sets, files, git, memory, models, sessions, spaces, turns

ROUTERS = [module.router for module in (account, spaces, change_sets, files, sessions, turns, models, memory, git)]
