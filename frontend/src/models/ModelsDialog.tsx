import { useMutation } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Model } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { closeDialog } from "../ui/dialogs";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { askToConfirm } from "../ui/prompts";
import { ModelForm } from "./ModelForm";
import { makeDefault, removeModel, useModels } from "./queries";

function askToRemove({ id, name }: Model) {
  askToConfirm(
    { title: `Remove “${name}”?`, action: "Remove" },
    "Its key is forgotten. Chats that use it switch to the default model.",
    () => removeModel(id),
  );
}

export default function ModelsDialog() {
  const { items: choices = [], presets = [] } = useModels().data ?? {};
  // Only an administrator is told how a model is reached.
  const items = choices.filter((model) => "url" in model);
  const [isFirst] = useState(items.length === 0);
  const [editing, setEditing] = useState<Model | "new" | undefined>(isFirst ? "new" : undefined);
  const promote = useMutation({ mutationFn: makeDefault, meta: { showsOwnError: true } });

  if (editing) {
    const model = editing === "new" ? undefined : editing;
    return (
      <Dialog key="form" title={model ? `Edit ${model.name}` : "Connect a model"} wide onClose={closeDialog}>
        <ModelForm
          model={model}
          presets={presets}
          onDone={isFirst ? closeDialog : () => setEditing(undefined)}
        />
      </Dialog>
    );
  }
  return (
    <Dialog title="Models" wide onClose={closeDialog}>
      <p className="muted">Everyone on this server can chat with these. Keys stay on the server.</p>
      <ul className="item-list">
        {items.map((model) => (
          <li key={model.id}>
            <div className="grow">
              <p className="truncate">{model.name}</p>
              <p className="hint truncate">{[model.model, model.url].filter(Boolean).join(" · ")}</p>
            </div>
            {model.isDefault ? (
              <span className="badge">Default</span>
            ) : (
              <button className="button small quiet" onClick={() => promote.mutate(model.id)}>
                Make default
              </button>
            )}
            {model.fromEnvironment ? (
              <span className="badge" title="Change it with COLDFRAME_MODEL_URL and COLDFRAME_MODEL">
                From the environment
              </span>
            ) : (
              <>
                <IconButton icon={Pencil} label={`Edit ${model.name}`} onClick={() => setEditing(model)} />
                <IconButton icon={Trash2} label={`Remove ${model.name}`} onClick={() => askToRemove(model)} />
              </>
            )}
          </li>
        ))}
      </ul>
      {promote.error && <Notice tone="error">{promote.error.message}</Notice>}
      <div className="row end">
        <button className="button primary" onClick={() => setEditing("new")}>
          <Plus />
          Connect a model
        </button>
      </div>
    </Dialog>
  );
}
