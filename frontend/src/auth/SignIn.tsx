import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Notice } from "../ui/Notice";
import { signIn } from "./account";
import "./auth.css";
import { useToken } from "./token";

export function SignIn() {
  const problem = useToken((state) => state.problem);
  return (
    <main className="sign-in stack">
      <img src="/icon.svg" alt="" width={40} height={40} />
      <h1>Sign in to Coldframe</h1>
      <p className="muted">
        Open the link that <code>coldframe serve</code> printed when it started. It signs this browser in.
      </p>
      {problem && <Notice tone="warning">{problem}</Notice>}
      <Form submitLabel="Sign in" onSubmit={({ token = "" }) => signIn(token.replace(/^.*#signin=/, ""))}>
        <Field
          label="Or paste a token"
          name="token"
          type="password"
          required
          hint="Whoever runs the server can make one: coldframe token create NAME"
        />
      </Form>
    </main>
  );
}
