import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, PlugZap } from "lucide-react";
import { useState, type MouseEvent } from "react";
import type { Model, ModelConfig, Preset } from "../api/types";
import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { Form, numberIn, valuesOf, type FormValues } from "../ui/Form";
import { Failure, Notice } from "../ui/Notice";
import { WithCode } from "../ui/WithCode";
import "./models.css";
import { PriceFields } from "./PriceFields";
import { checkModel, saveModel } from "./queries";

const DIALECTS = { chat: "Chat Completions", responses: "OpenAI Responses", bedrock: "Bedrock Converse" };
const TOOL_MODES = { native: "Native", markers: "Markers in the text" };

const OTHER: Preset = {
  id: "other",
  name: "Other",
  url: "",
  model: "",
  dialect: "chat",
  contextTokens: 128_000,
  needsKey: false,
  hint: "Any server that speaks OpenAI's Chat Completions. Its address usually ends in /v1.",
};

function toPrices(input?: string, output?: string, cached?: string): ModelConfig["prices"] {
  if (!input && !output && !cached) return null;
  if (!input || !output)
    throw new Error("Give a price for both input and output, or leave all prices empty.");
  return { input: Number(input), output: Number(output), cached: numberIn(cached) };
}

function toConfig(form: FormValues): ModelConfig {
  const { contextTokens, removeKey, seesImages, inputPrice, outputPrice, cachedPrice, ...values } = form;
  // A field left blank is left out, which for the key means "keep the stored one".
  const filled = Object.fromEntries(Object.entries(values).filter(([, value]) => value));
  return {
    ...filled,
    contextTokens: Number(contextTokens),
    seesImages: !!seesImages,
    prices: toPrices(inputPrice, outputPrice, cachedPrice),
    ...(removeKey && { key: "" }),
  } as ModelConfig;
}

interface Props {
  /** Unset for a new one. */
  model?: Model;
  presets: Preset[];
  onDone: () => void;
}

export function ModelForm({ model, presets, onDone }: Props) {
  const [preset, setPreset] = useState(presets[0] ?? OTHER);
  const [removingKey, setRemovingKey] = useState(false);
  const start = model ?? preset;
  const check = useMutation({
    mutationFn: (values: FormValues) => checkModel(model?.id, toConfig(values)),
    meta: { showsOwnError: true },
  });

  const test = ({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>) => {
    if (form?.reportValidity()) check.mutate(valuesOf(form));
  };
  const save = async (values: FormValues) => {
    await saveModel(model?.id, toConfig(values));
    onDone();
  };
  const testButton = (
    <button type="button" className="button" disabled={check.isPending} onClick={test}>
      {check.isPending ? <LoaderCircle className="spin" /> : <PlugZap />}Test
    </button>
  );
  const needsKey = !model && preset.needsKey;

  return (
    <>
      {!model && (
        <>
          <Choices
            label="Provider"
            options={[...presets, OTHER].map(({ id, name }) => [id, name])}
            chosen={preset.id}
            onChoose={(id) => {
              setPreset(presets.find((each) => each.id === id) ?? OTHER);
              check.reset();
            }}
          />
          <p className="hint">
            <WithCode text={preset.hint} />
          </p>
        </>
      )}
      <Form
        key={start.id}
        submitLabel={model ? "Save" : "Connect"}
        onSubmit={save}
        onCancel={onDone}
        actions={testButton}
      >
        <Field label="Base URL" name="url" type="url" defaultValue={start.url} />
        <Field label="Model" name="model" defaultValue={start.model} required />
        <Field
          label="API key"
          name="key"
          type="password"
          required={needsKey}
          disabled={removingKey}
          placeholder={needsKey || model?.hasKey ? "" : "Optional"}
          hint={
            model?.hasKey
              ? "Leave it empty to keep the stored key, which is never sent to another server."
              : undefined
          }
        />
        {model?.hasKey && (
          <label className="row">
            <input
              type="checkbox"
              name="removeKey"
              onChange={(event) => setRemovingKey(event.target.checked)}
            />
            Remove the stored key
          </label>
        )}
        <label className="row">
          <input type="checkbox" name="seesImages" defaultChecked={model?.seesImages} />
          Sees images that people attach
        </label>
        <PriceFields prices={model?.prices} />
        <details className="advanced">
          <summary>Advanced</summary>
          <div className="advanced-fields">
            <Field
              label="Display name"
              name="name"
              defaultValue={model?.name === model?.model ? "" : model?.name}
            />
            <Field
              label="Context window, in tokens"
              name="contextTokens"
              type="number"
              defaultValue={start.contextTokens}
            />
            <Field label="Protocol" name="dialect" options={DIALECTS} defaultValue={start.dialect} />
            <Field
              label="Tool calling"
              name="toolMode"
              options={TOOL_MODES}
              defaultValue={model?.toolMode ?? "native"}
            />
            <Field label="AWS region, for Bedrock" name="region" defaultValue={model?.region ?? ""} />
          </div>
        </details>
        {check.data && <Notice tone={check.data.ok ? "success" : "error"}>{check.data.detail}</Notice>}
        <Failure error={check.error} />
      </Form>
    </>
  );
}
