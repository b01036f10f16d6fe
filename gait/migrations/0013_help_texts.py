import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0011_rename_pending_deletion_prefixes'),
        ('gait', '0012_standard_field_names'),
    ]

    operations = [
        migrations.AlterField(
            model_name='alert',
            name='measures',
            field=models.JSONField(default=list, help_text='The keys of the measures that declined.'),
        ),
        migrations.AlterField(
            model_name='assessment',
            name='is_amendment',
            field=models.BooleanField(default=False, help_text='Whether this version copies the previous analysis for an amended review.'),
        ),
        migrations.AlterField(
            model_name='inspection',
            name='feature_maps',
            field=models.BinaryField(default=b'', help_text='A NumPy .npz archive without pickled objects.'),
        ),
        migrations.AlterField(
            model_name='recording',
            name='duplicate_of',
            field=models.ForeignKey(help_text='The earlier recording of which this is a re-encoded copy.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='gait.recording'),
        ),
        migrations.AlterField(
            model_name='recording',
            name='fell',
            field=models.BooleanField(help_text='Whether the patient fell since the previous recording.', null=True),
        ),
        migrations.AlterField(
            model_name='recording',
            name='filmed_at',
            field=models.DateTimeField(help_text="The creation time in the video's metadata.", null=True),
        ),
        migrations.AlterField(
            model_name='recording',
            name='fulfilled_request',
            field=models.JSONField(default=dict, help_text='The fields of the walk request before this recording fulfilled it.'),
        ),
        migrations.AlterField(
            model_name='recording',
            name='height_cm',
            field=models.FloatField(help_text="The patient's height for the analysis.", null=True),
        ),
        migrations.AlterField(
            model_name='recording',
            name='is_import',
            field=models.BooleanField(default=False, help_text='Whether this is a historical video, which raises no alert or mail.'),
        ),
        migrations.AlterField(
            model_name='recording',
            name='question',
            field=models.JSONField(default=dict, help_text='The latest clarification that the analysis requested.'),
        ),
        migrations.AlterField(
            model_name='recording',
            name='refiled_to',
            field=models.ForeignKey(help_text='The patient that a retracted recording shows.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='accounts.patient'),
        ),
        migrations.AlterField(
            model_name='sharedreport',
            name='assessment',
            field=models.ForeignKey(help_text='None for a progress report.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='gait.assessment'),
        ),
        migrations.AlterField(
            model_name='sharedreport',
            name='is_for_household',
            field=models.BooleanField(default=False, help_text='Whether the PDF is limited to released reviews.'),
        ),
        migrations.AlterField(
            model_name='trainedmodel',
            name='comparison',
            field=models.JSONField(default=dict, help_text='The held-out scores of this model and of the model that was active at the time.'),
        ),
        migrations.AlterField(
            model_name='trainedmodel',
            name='version',
            field=models.CharField(blank=True, help_text='The identifier that assessments store.', max_length=64),
        ),
        migrations.AlterField(
            model_name='upload',
            name='alerts',
            field=models.JSONField(default=list, help_text='The IDs of the alerts that the metadata raised.'),
        ),
        migrations.AlterField(
            model_name='upload',
            name='details',
            field=models.JSONField(default=dict, help_text='A serialized `UploadMetadata`.'),
        ),
        migrations.AlterField(
            model_name='upload',
            name='key',
            field=models.CharField(help_text="The client's identifier of the file, for resuming.", max_length=128),
        ),
    ]
