import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Empty } from "./Empty";

/** The usual cause is a script that an upgrade of the server has replaced, which a reload cures. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} title="This page stopped working">
        <p>{this.state.error.message}</p>
        <button className="button" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
}
