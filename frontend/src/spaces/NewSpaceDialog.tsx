import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { SizeFields, sizeValues } from "../garden/SizeFields";
import { closeDrawer } from "../shell/layout";
import { Dialog } from "../ui/Dialog";
import { closeDialog } from "../ui/dialogs";
import { Field } from "../ui/Field";
import { Form, type FormValues } from "../ui/Form";
import { Failure } from "../ui/Notice";
import { capitalised } from "../ui/words";
import { spaceKind } from "./kinds";
import { createSpace, kindsQuery, spacePath } from "./queries";
import { SettingFields, settingValues, type Schema } from "./settings";

export default function NewSpaceDialog() {
  const kinds = useQuery(kindsQuery);
  const [chosen, setChosen] = useState("board");
  const schema: Schema = kinds.data?.find(({ kind }) => kind === chosen)?.settings ?? {};
  const isGarden = chosen === "garden";

  const create = async (values: FormValues) => {
    const settings = isGarden ? sizeValues(values) : settingValues(schema, values);
    navigate(spacePath((await createSpace(values.name ?? "", chosen, settings)).id));
    closeDialog();
    closeDrawer();
  };

  return (
    <Dialog title="New space" onClose={closeDialog}>
      <Form submitLabel="Create" onSubmit={create} onCancel={closeDialog}>
        <Field label="Name" name="name" required />
        <div className="kinds" role="radiogroup" aria-label="Kind">
          {kinds.data?.map(({ kind }) => {
            const { icon: Icon, about } = spaceKind(kind);
            return (
              <label key={kind}>
                <input type="radio" name="kind" checked={kind === chosen} onChange={() => setChosen(kind)} />
                <Icon />
                <b>{capitalised(kind)}</b>
                <span className="hint">{about}</span>
              </label>
            );
          })}
        </div>
        <Failure error={kinds.error} />
        {isGarden ? <SizeFields /> : <SettingFields key={chosen} schema={schema} />}
      </Form>
    </Dialog>
  );
}
