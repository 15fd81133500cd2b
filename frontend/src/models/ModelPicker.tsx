import { ChevronDown, Plug, Settings } from "lucide-react";
import { useMe } from "../auth/account";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { openModels } from "./open";
import { useModels } from "./queries";

export function ModelPicker({
  modelId,
  onChoose,
}: {
  modelId?: string | null;
  onChoose: (id: string) => void;
}) {
  const models = useModels().data?.items;
  const admin = useMe()?.admin;
  if (!models) return null;

  const chosen = models.find((model) => model.id === modelId) ?? models.find((model) => model.isDefault);
  if (!chosen) {
    return (
      <button className="button small quiet" disabled={!admin} onClick={openModels}>
        <Plug />
        {admin ? "No model yet: connect one" : "No model is connected"}
      </button>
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
          <MenuItem icon={Settings} onSelect={openModels}>
            Manage models
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
