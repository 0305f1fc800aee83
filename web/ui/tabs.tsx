import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { Count } from './badge.js';

export interface Tab {
  name: string;
  label: string;
  count?: number;
  panel: ReactNode;
}

/** The chosen tab is kept in the address, so that it survives a reload and can be shared. */
export function useTab(): [string | null, (name: string) => void] {
  const [search, setSearch] = useSearchParams();
  function choose(name: string): void {
    setSearch({ ...Object.fromEntries(search), tab: name }, { replace: true });
  }
  return [search.get('tab'), choose];
}

interface TabsProps {
  label: string;
  tabs: Tab[];
}

export function Tabs({ label, tabs }: TabsProps): ReactNode {
  const id = useId();
  const [chosen, choose] = useTab();
  const position = Math.max(
    tabs.findIndex(({ name }) => name === chosen),
    0,
  );

  function moveByKey({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
    const targets: Record<string, number> = {
      ArrowLeft: (position || tabs.length) - 1,
      ArrowRight: (position + 1) % tabs.length,
    };
    const button = currentTarget.querySelectorAll('button')[targets[key] ?? -1];
    button?.focus();
    button?.click();
  }

  return (
    <div className="stack">
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={moveByKey}>
        {tabs.map((tab, index) => (
          <button
            key={tab.name}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === position}
            aria-controls={id}
            tabIndex={index === position ? 0 : -1}
            onClick={() => choose(tab.name)}
          >
            {tab.label} <Count value={tab.count} />
          </button>
        ))}
      </div>
      <div
        key={tabs[position]?.name}
        id={id}
        className="stack"
        role="tabpanel"
        aria-labelledby={`${id}-${position}`}
      >
        {tabs[position]?.panel}
      </div>
    </div>
  );
}
