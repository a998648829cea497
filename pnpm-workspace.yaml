packages:
  - packages/*
  - apps/*
  - tests

# DSH 0.1.0-rc.8 does not boot with the newest Cordis packages that its ranges admit.
overrides:
  '@deepseek-ai/cordis': 4.0.1
  '@deepseek-ai/cordis-plugin-group': 1.0.1
  '@deepseek-ai/cordis-plugin-hmr': 1.0.16
  '@deepseek-ai/cordis-plugin-include': 1.0.6
  '@deepseek-ai/cordis-plugin-loader': 1.0.2
  '@deepseek-ai/cordis-plugin-timer': 1.1.3
  react: 18.3.1
  react-dom: 18.3.1

allowBuilds:
  '@deepseek-ai/dsh-subprocess-local': true
  '@google/genai': false
  '@openrouter/sdk': false
  esbuild: true
  koffi: true
  msgpackr-extract: false
  node-pty: true
  protobufjs: false

verifyDepsBeforeRun: false

catalog:
  '@tanstack/react-query': ^5.109.0
  '@tanstack/react-virtual': ^3.15.7
  '@types/react': ^18.3.0
  '@types/react-dom': ^18.3.0
  'csv-parse': ^7.0.3
  'p-limit': ^7.3.3
  'react': 18.3.1
  'react-dom': 18.3.1
  'yaml': ^2.9.1
  'zod': ^4.6.7
