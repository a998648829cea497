import base from './base.css'
import controls from './controls.css'
import overlays from './overlays.css'
import status from './status.css'

export const KIT_CSS = base + controls + overlays + status
