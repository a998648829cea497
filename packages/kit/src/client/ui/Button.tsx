/** Buttons in DSH's shapes. */
import { type ButtonHTMLAttributes, forwardRef } from 'react'
import { Icon, type IconName } from './Icon.tsx'

type NativeProps = ButtonHTMLAttributes<HTMLButtonElement>

interface ButtonProps extends NativeProps {
  variant?: 'primary' | 'outline' | 'ghost' | 'danger'
  small?: boolean
  icon?: IconName
  /** Shows a spinner and ignores presses. Unlike `disabled`, it keeps the keyboard's focus. */
  busy?: boolean
}

export const Button = forwardRef<HTMLButtonElement, ButtonProps>(function Button(props, ref) {
  const { variant = 'outline', small, icon, busy, children, onClick, ...native } = props
  return (
    <button
      ref={ref}
      type="button"
      className="dw-button"
      data-variant={variant}
      data-small={small}
      aria-busy={busy}
      onClick={busy ? event => event.preventDefault() : onClick}
      {...native}
    >
      {busy ? <span className="dw-spinner" /> : icon && <Icon name={icon} size={small ? 14 : 16} />}
      {children}
    </button>
  )
})

export function IconButton({
  icon,
  label,
  className = '',
  ...native
}: NativeProps & { icon: IconName | { path: string }; label: string }) {
  return (
    <button type="button" className={`dw-icon-button ${className}`} aria-label={label} title={label} {...native}>
      <Icon {...(typeof icon === 'string' ? { name: icon } : icon)} />
    </button>
  )
}
