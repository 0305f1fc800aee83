import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Spinner } from './icon.js';
import { problemText } from './problem-text.js';
import { announce } from './toast.js';

interface ActionButtonProps {
  label: string;
  look?: string;
  /** Announced once it has worked. */
  done?: string;
  onClick(): Promise<unknown>;
}

/** For an act that needs no form. */
export function ActionButton({ label, look, done, onClick }: ActionButtonProps): ReactNode {
  const { mutate, isPending, error } = useMutation({
    mutationFn: onClick,
    onSuccess: () => done && announce(done),
  });
  return (
    <>
      <button
        type="button"
        className={look ?? 'button'}
        aria-disabled={isPending}
        onClick={() => isPending || mutate()}
      >
        {isPending && <Spinner />}
        {label}
      </button>
      {error && (
        <p className="action-error" role="alert">
          {problemText(error)}
        </p>
      )}
    </>
  );
}
