import { useQuery } from "@tanstack/react-query";
import { Clapperboard, Image, Pencil, Trash2 } from "lucide-react";
import type { Medium } from "../api/types";
import { useMe } from "../auth/account";
import { Dialog } from "../ui/Dialog";
import { closeDialog, openDialog } from "../ui/dialogs";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/Notice";
import { askToConfirm } from "../ui/prompts";
import "./media.css";
import { ProviderForm } from "./ProviderForm";
import { availabilityQuery, providersQuery, removeProvider } from "./queries";

const MEDIA = [
  { medium: "image", name: "Images", icon: Image, example: "Try “draw a greenhouse at dawn”." },
  { medium: "video", name: "Video", icon: Clapperboard, example: "Try “turn that image into a video”." },
] as const;

function askToRemove(medium: Medium) {
  askToConfirm(
    { title: `Remove the ${medium} provider?`, action: "Remove" },
    `Its key is forgotten, and the assistant can make no more ${medium}s. Those already made stay.`,
    () => removeProvider(medium),
  );
}

export default function MediaSection() {
  const availability = useQuery(availabilityQuery);
  const providers = useQuery({ ...providersQuery, enabled: !!useMe()?.admin });
  const error = availability.error ?? providers.error;

  const edit = (medium: Medium) =>
    openDialog(
      <Dialog
        title={`${providers.data?.[medium] ? "Edit" : "Connect"} the ${medium} provider`}
        wide
        onClose={closeDialog}
      >
        <ProviderForm
          medium={medium}
          current={providers.data?.[medium] ?? null}
          presets={providers.data?.presets.filter((preset) => preset.medium === medium) ?? []}
          onDone={closeDialog}
        />
      </Dialog>,
    );

  return (
    <>
      <ul className="item-list media-providers">
        {MEDIA.map(({ medium, name, icon: Icon, example }) => {
          const state = availability.data?.[medium];
          const provider = providers.data?.[medium];
          return (
            <li key={medium}>
              <Icon />
              <div className="grow">
                <p className="row">
                  {name}
                  {state && (
                    <span className="badge" data-tone={state.available ? "good" : undefined}>
                      {state.available ? "Available" : "Off"}
                    </span>
                  )}
                </p>
                {provider ? (
                  <p className="hint truncate">
                    {provider.model} · {provider.url}
                  </p>
                ) : (
                  <p className="hint">{state ? (state.whyNot ?? example) : "Checking…"}</p>
                )}
              </div>
              {provider === null && (
                <button
                  className="button small"
                  aria-label={`Connect the ${medium} provider`}
                  onClick={() => edit(medium)}
                >
                  Connect
                </button>
              )}
              {provider?.fromEnvironment && (
                <span className="badge" title={`Change it with COLDFRAME_${medium.toUpperCase()}_PROVIDER`}>
                  From the environment
                </span>
              )}
              {provider?.fromEnvironment === false && (
                <>
                  <IconButton
                    icon={Pencil}
                    label={`Edit the ${medium} provider`}
                    onClick={() => edit(medium)}
                  />
                  <IconButton
                    icon={Trash2}
                    label={`Remove the ${medium} provider`}
                    onClick={() => askToRemove(medium)}
                  />
                </>
              )}
            </li>
          );
        })}
      </ul>
      <Failure error={error} />
    </>
  );
}
