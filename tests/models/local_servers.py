"""What local servers say about themselves, cut down to the fields that matter."""


def llama_cpp(window=2048, tools=False, vision=False):
    props = {
        "default_generation_settings": {"n_ctx": window},
        "chat_template_caps": {"supports_tools": tools, "supports_tool_calls": tools},
        "modalities": {"vision": vision, "audio": False},
    }
    return {"/props": props}


def ollama(loaded=None, can=("tools",), **shown):
    running = [{"name": "scripted:latest", "model": "scripted:latest", "context_length": loaded}] if loaded else []
    return {
        "/api/ps": {"models": [{"name": "other:latest", "context_length": 999}, *running]},
        "/api/show": {"capabilities": ["completion", *can], "model_info": {"qwen3.context_length": 40960}, **shown},
    }


def lm_studio(loaded=None):
    model = {
        "type": "llm",
        "key": "scripted",
        "loaded_instances": [{"id": "scripted", "config": {"context_length": loaded}}] if loaded else [],
        "max_context_length": 262144,
        "capabilities": {"vision": True, "trained_for_tool_use": True},
    }
    # It answers 200 on a route that it lacks.
    lacking = {"error": "Unexpected endpoint or method."}
    return {"/props": lacking, "/api/ps": lacking, "/api/v1/models": {"models": [model]}}


def listing(**fields):
    return {"/v1/models": {"data": [{"id": "another", "context_length": 1}, {"id": "scripted", **fields}]}}
