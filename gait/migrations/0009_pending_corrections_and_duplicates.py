import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('gait', '0008_indexes_for_long_lists'),
    ]

    operations = [
        migrations.AddField(
            model_name='alert',
            name='reporter_ids',
            field=models.JSONField(default=list, help_text='The users who reported the event.'),
        ),
        migrations.AddField(
            model_name='recording',
            name='corrections',
            field=models.JSONField(default=dict, help_text='Field values that take effect once a re-analysis succeeds.'),
        ),
        migrations.AddField(
            model_name='recording',
            name='duplicate_of',
            field=models.ForeignKey(help_text='It shows the same walk.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='gait.recording'),
        ),
        migrations.AlterField(
            model_name='alert',
            name='reason',
            field=models.PositiveSmallIntegerField(choices=[(10, 'Reported a fall'), (15, 'Suddenly worse'), (20, 'Really worse'), (25, 'Needs more support'), (30, 'New gait type'), (40, 'Walk could not be measured'), (42, 'Answers changed'), (45, 'Handed over to your team'), (46, 'Opened in an emergency'), (47, 'Erasure requested'), (50, 'Awaiting review'), (60, 'Recording overdue')]),
        ),
        migrations.AlterField(
            model_name='recording',
            name='height_cm',
            field=models.FloatField(help_text='The height to analyse it with.', null=True),
        ),
    ]
