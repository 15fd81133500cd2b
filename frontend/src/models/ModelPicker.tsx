import { ChevronDown, Plug, Settings } from "lucide-react";
import { useMe } from "../auth/account";
import { openSettings } from "../settings/open";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { openModelForm } from "./open";
import { useChosenModel, useModels } from "./queries";

export function ModelPicker({
  modelId,
  onChoose,
}: {
  modelId?: string | null;
  onChoose: (id: string) => void;
}) {
  const models = useModels().data?.items;
  const chosen = useChosenModel(modelId);
  const admin = useMe()?.admin;
  if (!models) return null;

  if (!chosen) {
    return admin ? (
      <button className="button small quiet" onClick={() => openModelForm()}>
        <Plug />
        <span className="truncate">No model yet</span>
      </button>
    ) : (
      <span className="hint truncate no-model">No model is connected</span>
    );
  }
  const trigger = (
    <button className="button small quiet" aria-label={`Model: ${chosen.name}`}>
      <span className="truncate">{chosen.name}</span>
      <ChevronDown />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      {models.map(({ id, name }) => (
        <MenuItem key={id} checked={id === chosen.id} onSelect={() => onChoose(id)}>
          {name}
        </MenuItem>
      ))}
      {admin && (
        <>
          <MenuSeparator />
          <MenuItem icon={Settings} onSelect={() => openSettings("models")}>
            Manage models
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
