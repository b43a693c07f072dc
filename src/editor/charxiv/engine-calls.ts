export const chartCalls = {};
