export const post = (name: string, more = {}) => ({ name, type: 'http', ...more });

export const approval = (more = {}) => ({
  name: 'confirm',
  type: 'approval',
  message: 'Restart nginx on the web tier?',
  approvers: { members: ['bob@example.com', 'carol@example.com'] },
  ...more,
});

export const gated = (more = {}) => [approval(more), post('restart')];

export const BROKEN = {
  status: 503,
  body: 'nginx: [emerg] bind() to 0.0.0.0:443 failed\nupstream is not ready',
};
