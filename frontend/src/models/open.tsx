import { lazy } from "react";
import { openDialog } from "../ui/dialogs";

const ModelsDialog = lazy(() => import("./ModelsDialog"));

export function openModels() {
  openDialog(<ModelsDialog />);
}
