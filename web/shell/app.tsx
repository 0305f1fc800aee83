import { useEffect, useRef, type ReactNode } from 'react';
import { usePathname } from 'wouter/use-browser-location';
import { Toast } from '../ui/toast.js';
import { ErrorBoundary } from './error-boundary.js';
import { CurrentPage } from './pages.js';
import { TopBar } from './top-bar.js';

export function App(): ReactNode {
  const pathname = usePathname();
  const main = useRef<HTMLElement>(null);
  const shownPathname = useRef(pathname);

  // As after a real page load, keyboards and screen readers start again from the top.
  useEffect(() => {
    if (shownPathname.current === pathname) return;
    shownPathname.current = pathname;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <>
      <a className="skip-link button" href="#main">
        Skip to content
      </a>
      <TopBar />
      <main id="main" className="page stack" ref={main} tabIndex={-1}>
        <ErrorBoundary key={pathname}>
          <CurrentPage pathname={pathname} />
        </ErrorBoundary>
      </main>
      <Toast />
    </>
  );
}
