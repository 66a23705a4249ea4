/** Every file and folder that loading a config has looked for, so that a change to any of them can be noticed. */
export const filesConsulted = new Set<string>();
