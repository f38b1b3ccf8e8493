import type { FakeAws } from '../fakes/aws/index.ts';

export const HOSTS = ['i-0123456789abcdef0', 'i-0123456789abcdef1'];
export const revision = (n: number | string) =>
  `arn:aws:ecs:eu-west-1:111111111111:task-definition/checkout:${n}`;

/** Teaches the fake AWS a cluster, a target group and a service, which change at once when told to. */
export function createEstate(aws: FakeAws) {
  const estate = { writer: 'orders-1', registered: new Set(HOSTS), taskDefinition: revision(42) };
  aws.reset();

  aws.on('rds:DescribeDBClusters', () => {
    const members = ['orders-1', 'orders-2'].map((id) => ({
      DBInstanceIdentifier: id,
      IsClusterWriter: id === estate.writer,
    }));
    return { DBClusters: [{ Status: 'available', DBClusterMembers: members }] };
  });
  aws.on('rds:FailoverDBCluster', (input) => {
    estate.writer = input.TargetDBInstanceIdentifier;
  });

  aws.on('elasticloadbalancing:DescribeTargetHealth', ({ Targets }) => ({
    TargetHealthDescriptions: (Targets?.map(({ Id }) => Id) ?? [...estate.registered]).map((Id) => ({
      Target: { Id, Port: 80 },
      TargetHealth: { State: estate.registered.has(Id) ? 'healthy' : 'unused' },
    })),
  }));
  aws.on(
    'elasticloadbalancing:DeregisterTargets',
    ({ Targets }) => void estate.registered.delete(Targets[0].Id),
  );
  aws.on('elasticloadbalancing:RegisterTargets', ({ Targets }) => void estate.registered.add(Targets[0].Id));

  aws.on('ecs:DescribeServices', () => {
    const { taskDefinition } = estate;
    const deployments = [{ status: 'PRIMARY', rolloutState: 'COMPLETED', taskDefinition }];
    return { services: [{ taskDefinition, deployments }] };
  });
  aws.on('ecs:DescribeTaskDefinition', ({ taskDefinition }) => ({
    taskDefinition: {
      taskDefinitionArn: revision(taskDefinition.split(':')[1]),
      status: 'ACTIVE',
      containerDefinitions: [{ image: 'checkout:1.8.0' }],
    },
  }));
  aws.on('ecs:UpdateService', (input) => {
    estate.taskDefinition = input.taskDefinition;
  });
  return estate;
}
