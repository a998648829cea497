/** Keeps a failure to render inside the plugin's own view. */
import { Component, type ReactNode } from 'react'
import { ErrorState } from './States.tsx'

export class ErrorBoundary extends Component<{ children: ReactNode }, { caught?: { error: unknown } }> {
  override state: { caught?: { error: unknown } } = {}

  static getDerivedStateFromError(error: unknown) {
    return { caught: { error } }
  }

  override render() {
    const { caught } = this.state
    if (!caught) return this.props.children
    return <ErrorState error={caught.error} onRetry={() => this.setState({ caught: undefined })} />
  }
}
