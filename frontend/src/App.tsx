import { QueryClientProvider } from "@tanstack/react-query";
import { queryClient } from "./api/queries";
import { useLink, useMe } from "./auth/account";
import { LinkPrompt } from "./auth/LinkPrompt";
import { SignIn } from "./auth/SignIn";
import { useToken } from "./auth/token";
import { Shell } from "./shell/Shell";
import { ErrorBoundary } from "./ui/ErrorBoundary";
import { Toasts } from "./ui/toasts";

function MyToasts() {
  return <Toasts viewerId={useMe()?.id} />;
}

export function App() {
  const token = useToken((state) => state.token);
  const link = useLink();
  return (
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary>{link ? <LinkPrompt link={link} /> : token ? <Shell key={token} /> : <SignIn />}</ErrorBoundary>
      {token ? <MyToasts key={token} /> : <Toasts />}
    </QueryClientProvider>
  );
}
