import { QueryClientProvider } from "@tanstack/react-query";
import { queryClient } from "./api/queries";
import { useMe } from "./auth/account";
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
  return (
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary>{token ? <Shell key={token} /> : <SignIn />}</ErrorBoundary>
      {token ? <MyToasts key={token} /> : <Toasts />}
    </QueryClientProvider>
  );
}
